package experiment

// Drawing is what a fragment shader makes of a square window.
type Drawing struct {
	Size int `json:"size"`
	// Pixels holds red, green, blue and alpha for each pixel, from the top row down.
	Pixels   []byte    `json:"pixels"`
	Uniforms []Uniform `json:"uniforms,omitempty"`
}

// Uniform is an input of a drawing that can be set.
type Uniform struct {
	Name string `json:"name"`
	Type string `json:"type"`
	// Default is its value when it is not set.
	Default string `json:"default"`
	// Fault says why the value that it was given was not used.
	Fault string `json:"fault,omitempty"`
}
