package mcp

var documentTools = []tool{}
