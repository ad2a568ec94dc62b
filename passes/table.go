package passes

import "nirlab/passes/internal/pass"

// table lists each pass once, in the order in which the pipeline first reaches it.
var table = []*pass.Pass{}
