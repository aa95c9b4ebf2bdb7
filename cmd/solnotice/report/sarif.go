package report

import (
	"io"
	"net/url"
	"strings"

	"solnotice/analysis/config"
	"solnotice/analysis/rules"
)

const sarifSchema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

var (
	sarifLevels = map[config.Severity]string{config.Error: "error", config.Warning: "warning", config.Info: "note", config.Off: "none"}
	// Even in a plain message, SARIF reads {0} as a placeholder and [a](b) as a link.
	sarifLiteral = strings.NewReplacer("{", "{{", "}", "}}", "](", "] (")
)

type object = map[string]any

// SARIF prints a SARIF 2.1.0 log.
func (c *Check) SARIF(out io.Writer) error {
	descriptors, index := []object{}, map[string]int{}
	for i, rule := range rules.All() {
		index[rule.Name] = i
		descriptors = append(descriptors, object{
			"id":                   rule.Name,
			"shortDescription":     sarifMessage(rule.Summary),
			"fullDescription":      sarifMessage(rule.Summary),
			"help":                 object{"text": rule.Explanation, "markdown": rule.Explanation},
			"defaultConfiguration": object{"level": sarifLevels[rule.Severity]},
		})
	}
	results := []object{}
	for _, f := range c.Findings {
		results = append(results, object{
			"ruleId":    f.Rule,
			"ruleIndex": index[f.Rule],
			"level":     sarifLevels[f.Severity],
			"message":   sarifMessage(f.Message),
			"locations": []object{{"physicalLocation": object{
				"artifactLocation": object{"uri": (&url.URL{Path: f.File}).String()},
				"region":           object{"startLine": f.Line, "startColumn": f.Column, "endLine": f.EndLine, "endColumn": f.EndColumn},
			}}},
		})
	}
	notifications := []object{}
	for _, problem := range c.Problems {
		notifications = append(notifications, object{"level": "error", "message": sarifMessage(problem)})
	}
	return JSON(out, object{
		"$schema": sarifSchema,
		"version": "2.1.0",
		"runs": []object{{
			"tool":        object{"driver": object{"name": "solnotice", "version": c.Version, "rules": descriptors}},
			"columnKind":  "unicodeCodePoints",
			"invocations": []object{{"executionSuccessful": len(c.Problems) == 0, "toolExecutionNotifications": notifications}},
			"results":     results,
		}},
	})
}

func sarifMessage(text string) object { return object{"text": sarifLiteral.Replace(text)} }
