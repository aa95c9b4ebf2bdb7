package process

import (
	"context"
	"os"
)

func waiter(pid int) (gone func(context.Context) bool, ok bool) {
	process, err := os.FindProcess(pid)
	return func(context.Context) bool {
		_, err := process.Wait() // here it need not be a child
		return err == nil
	}, err == nil
}
