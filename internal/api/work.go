package api

type DigestRequest struct{}
type TopicDigest struct{}
type HierarchyRequest struct{}
type Hierarchy struct{}
type BatchRequest struct{}
type CreatedBatch struct{}
type BoostRequest struct{}
type CloseRequest struct{}
