package jsonoutline

import (
	"strings"
	"testing"
)

func TestOutline(t *testing.T) {
	long := `"` + strings.Repeat(`a\\\"{,`, 10) + `"`
	for _, test := range []struct {
		text, outline string
		values        int
	}{
		{` { "a" : [ 1, -2.5e3, true, null, {} ], "b": "x y" }`, `{"a":[1,-2.5e3,true,null,{}],"b":"x y"}`, 8},
		{`{` + long + ` :` + long + `}`, `{` + long + `:""}`, 2},
		{`[[[[`, `[[[[`, 4},
		{`["cut\`, `["cut\`, 2},
		{``, ``, 0},
	} {
		got, whole := Of([]byte(test.text), test.values, len(test.outline))
		if !whole || string(got.JSON) != test.outline || got.Values != test.values {
			t.Errorf("%s: got %d values in %s", test.text, got.Values, got.JSON)
		}
		_, withFewerValues := Of([]byte(test.text), test.values-1, len(test.outline))
		_, withFewerBytes := Of([]byte(test.text), test.values, len(test.outline)-1)
		if test.text != "" && (withFewerValues || withFewerBytes) {
			t.Errorf("%s: a bound did not hold", test.text)
		}
	}
}
