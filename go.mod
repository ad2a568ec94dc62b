module nirlab

go 1.26
