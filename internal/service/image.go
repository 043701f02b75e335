package service

import "github.com/memweir/memweir/internal/host"

var imageHandlers = []host.Handler{}
