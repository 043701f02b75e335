package mcp

var workTools = []tool{}
