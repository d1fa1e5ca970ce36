package uct

import "context"

type student struct{}

func (w *worker) wantsStudy() bool      { return false }
func (w *worker) considerStudy(*step)   {}
func (w *worker) study(context.Context) {}
func (w *worker) fillCaptured(*step)    {}
