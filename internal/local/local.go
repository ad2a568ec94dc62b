// Package local says where "nirlab serve" answers, unless it is told otherwise.
package local

// The server's address, and that of its site.
const (
	Address = "127.0.0.1:8080"
	Site    = "http://" + Address + "/"
)
