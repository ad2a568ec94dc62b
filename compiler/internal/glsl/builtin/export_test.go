package builtin

// AllOverloads and AllVariables let the tests, which need the whole compiler, list the tables.
var AllOverloads, AllVariables = functions, variables
