module github.com/memweir/memweir/bench/peers/chromem

go 1.26

require github.com/philippgille/chromem-go v0.7.0
