package mcp

var imageTools = []tool{}
