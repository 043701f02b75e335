package service

import "github.com/memweir/memweir/internal/host"

var documentHandlers = []host.Handler{}
