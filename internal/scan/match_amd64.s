#include "textflag.h"

DATA constants<>+0(SB)/8, $0x8040201008040201
DATA constants<>+8(SB)/8, $0x8080808080808080
DATA constants<>+16(SB)/8, $0x0707070707070707
GLOBL constants<>(SB), RODATA|NOPTR, $24

// MATCH sets a bit of out for each of 32 bytes that is in the set. A shuffle
// gives zero where a byte's top bit is set, so each table answers for its half.
#define MATCH(bytes, out) \
	VMOVDQU   bytes, Y5  \
	VPXOR     Y3, Y5, Y6 \
	VPSHUFB   Y5, Y0, Y7 \
	VPSHUFB   Y6, Y1, Y6 \
	VPOR      Y6, Y7, Y7 \
	VPSRLW    $4, Y5, Y5 \
	VPAND     Y4, Y5, Y5 \
	VPSHUFB   Y5, Y2, Y5 \
	VPAND     Y5, Y7, Y7 \
	VPCMPEQB  Y5, Y7, Y7 \
	VPMOVMSKB Y7, out

// func matchAVX2(nibbles *[2][16]byte, block *[64]byte) uint64
TEXT ·matchAVX2(SB), NOSPLIT, $0-24
	MOVQ           nibbles+0(FP), AX
	MOVQ           block+8(FP), SI
	VBROADCASTI128 (AX), Y0
	VBROADCASTI128 16(AX), Y1
	VPBROADCASTQ   constants<>+0(SB), Y2
	VPBROADCASTQ   constants<>+8(SB), Y3
	VPBROADCASTQ   constants<>+16(SB), Y4
	MATCH((SI), AX)
	MATCH(32(SI), BX)
	VZEROUPPER
	SHLQ           $32, BX
	ORQ            BX, AX
	MOVQ           AX, ret+16(FP)
	RET
