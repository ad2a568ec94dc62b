package rules

import (
	"fmt"
	"slices"
	"strings"

	"nirlab/passes/internal/ruletext"
)

// Idle says why the rule can never apply to a target, or returns "" if it can. A rule for an
// op that only NIR text or another rule brings is not idle, since a user may bring it.
func (r *Rule) Idle(sel Selection) string {
	switch {
	case r.Never != "":
		return r.Never
	case r.Source.Stage == ruletext.IntegerPromotion:
		return "only OpenCL's front end runs its list"
	case !(target{options: sel.Options, families: sel.Families}).mayAllow(r.Source.Guard):
		return fmt.Sprintf("`%s` is false here", r.Source.Guard)
	}
	for _, n := range r.Pattern() {
		if n.Kind == ruletext.Operation && isOtherVendors(n.Name) {
			return fmt.Sprintf("`%s` is another vendor's op", n.Name)
		}
	}
	return ""
}

// isOtherVendors goes by the endings that NIR gives to the ops of one driver.
func isOtherVendors(name string) bool {
	return slices.ContainsFunc([]string{"_amd", "_agx", "_dxil", "_ir3", "_mdg", "_vc4"}, func(ending string) bool {
		return strings.HasSuffix(name, ending)
	})
}
