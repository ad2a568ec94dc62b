//go:build js && wasm

package main

import "nirlab/wasm/internal/bridge"

func (h host) WorkerCount() int                  { return bridge.Must(bridge.Must(h.object.Call("workerCount")).Int()) }
func (h host) AskWorker(worker int, task string) { h.call("askWorker", worker, task) }
func (h host) StopWorker(worker int)             { h.call("stopWorker", worker) }
