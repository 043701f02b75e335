package api

type AddImageRequest struct{}
type AddedImage struct{}
type ImageRequest struct{}
type Image struct{}
type RemoveImageRequest struct{}
