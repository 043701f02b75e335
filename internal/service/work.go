package service

import "github.com/memweir/memweir/internal/host"

var workHandlers = []host.Handler{}
