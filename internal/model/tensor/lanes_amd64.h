// ACROSS leaves the result of op over all lanes of v in every lane.
#define ACROSS(op, v, tmp) \
	VPERM2F128 $1, v, v, tmp; \
	op         tmp, v, v;     \
	VPERMILPS  $0x4e, v, tmp; \
	op         tmp, v, v;     \
	VPERMILPS  $0xb1, v, tmp; \
	op         tmp, v, v
