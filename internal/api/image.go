package api

// An AddImageRequest attaches an image. Adding one that the memory has changes only the caption and index that are given.
type AddImageRequest struct {
	Key     string `json:"-" in:"header"`
	ID      int64  `json:"id"`
	Data    []byte `json:"-" in:"upload" name:"image"`
	Caption string `json:"caption,omitempty" chars:"..1000" doc:"Searches find the memory by these words."`
	Index   *int   `json:"index,omitempty" range:"0..2147483647" doc:"Its place among the memory's images, from 0. The last, if left out."`
}

// An ImageFile describes an image's bytes.
type ImageFile struct {
	SHA256      string `json:"sha256"`
	ContentType string `json:"content_type" enum:"image/jpeg,image/png,image/gif,image/webp"`
	Size        int    `json:"size_bytes"`
}

// An Image is one that a memory has.
type Image struct {
	Src     string `json:"src" doc:"The path that serves it, to a token that may read the memory."`
	Caption string `json:"caption"`
	ImageFile
}

// An AddedImage comes with its memory.
type AddedImage struct {
	Image Image `json:"image"`
	Change
}

// An ImageRequest asks for the bytes of one of a memory's images.
type ImageRequest struct {
	ID     int64    `json:"id"`
	SHA256 string   `json:"sha256" chars:"1..64"`
	To     Download `json:"-" in:"download" name:"image"`
}

// A RemoveImageRequest takes an image off a memory and its earlier versions, for good.
type RemoveImageRequest struct {
	Key    string `json:"-" in:"header"`
	ID     int64  `json:"id"`
	SHA256 string `json:"sha256" chars:"1..64"`
}
