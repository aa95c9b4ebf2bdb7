package main

import (
	"context"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"solnotice/inference"
	"solnotice/inference/retrieval"
	"solnotice/models"
)

func ablateRetrievalCommand() *cobra.Command {
	var from trial
	var model, minilm string
	command := &cobra.Command{
		Use:   "retrieval DATA",
		Short: "Score the closest function's summary: by chance, by each embedding, and after reranking",
		Args:  cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) (err error) {
			var options inference.Options
			if model != "" {
				if options.Model, err = models.Read(model); err != nil {
					return err
				}
			}
			drafter, err := inference.New(options)
			if err != nil {
				return err
			}
			defer drafter.Close()
			pool, targets, err := from.read(args[0])
			if err != nil {
				return err
			}
			names := []string{"TF-IDF", "own encoder"}
			embedders := []retrieval.Embedder{retrieval.TFIDF(pool), drafter.Embed}
			if minilm != "" {
				encoder, err := loadMiniLM(minilm)
				if err != nil {
					return err
				}
				defer encoder.close()
				names, embedders = append(names, "MiniLM"), append(embedders, encoder.embed)
			}

			const row = "%-12s %-19s %s"
			command.Printf(row+"  to index\n", "embedding", "stages", scoresHeader)
			var drawn []string
			for random := seeded(); len(drawn) < len(targets); {
				drawn = append(drawn, adapted(retrieval.Match{Entry: pool[random.IntN(len(pool))]}, targets[len(drawn)]))
			}
			command.Printf(row+"\n", "", "random", scores(drawn, targets))
			for i, embed := range embedders {
				began := time.Now()
				index, err := retrieval.NewIndex(embed).With(command.Context(), pool, nil)
				if err != nil {
					return err
				}
				each := (time.Since(began) / time.Duration(len(pool))).Round(100 * time.Microsecond)
				plain, plainBoth, plainErr := retrieveEach(command.Context(), index.Unwhitened(), targets)
				semantic, both, err := retrieveEach(command.Context(), index, targets)
				if err = errors.Join(plainErr, err); err != nil {
					return err
				}
				command.Printf(row+"  %v each\n", names[i], "semantic", scores(plain, targets), each)
				command.Printf(row+"\n", names[i], "semantic, reranked", scores(plainBoth, targets))
				command.Printf(row+"\n", names[i], "whitened", scores(semantic, targets))
				command.Printf(row+"\n", names[i], "whitened, reranked", scores(both, targets))
			}
			command.Printf("%d functions of %s; retrieved from %d of train\n", len(targets), from.split, len(pool))
			return nil
		},
	}
	from.addFlags(command, 1000)
	command.Flags().StringVar(&model, "model", "", "an exported model's folder, instead of the embedded model")
	command.Flags().StringVar(&minilm, "minilm", "", "a folder with vocab.txt and onnx/model.onnx of Xenova/all-MiniLM-L6-v2, to compare")
	return command
}

func retrieveEach(ctx context.Context, index *retrieval.Index, targets []retrieval.Entry) (semantic, both []string, err error) {
	for _, target := range targets {
		nearest, err := index.Nearest(ctx, target.Function)
		if err != nil {
			return nil, nil, err
		}
		semantic, both = append(semantic, adapted(nearest[0], target)), append(both, adapted(retrieval.Rerank(target.Function, nearest)[0], target))
	}
	return semantic, both, nil
}

// adapted renames the parameters, whether or not the product would find the match fit to show.
func adapted(match retrieval.Match, target retrieval.Entry) string {
	summary, _ := match.Adapt(target.Function)
	return summary
}
