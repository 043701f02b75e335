package service

import "github.com/memweir/memweir/internal/host"

var refileHandlers = []host.Handler{}
