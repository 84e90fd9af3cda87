//go:build !purego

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

// SETUP loads the set that AX points to, and the constants.
#define SETUP \
	VBROADCASTI128 (AX), Y0               \
	VBROADCASTI128 16(AX), Y1             \
	VPBROADCASTQ   constants<>+0(SB), Y2  \
	VPBROADCASTQ   constants<>+8(SB), Y3  \
	VPBROADCASTQ   constants<>+16(SB), Y4

// MASK leaves the mask of the block at SI in AX.
#define MASK \
	MATCH((SI), AX)   \
	MATCH(32(SI), BX) \
	SHLQ $32, BX      \
	ORQ  BX, AX

// INDEX stores the index of the lowest bit of AX, counted from DX, and clears that bit.
#define INDEX(to) \
	TZCNTQ AX, BX \
	BLSRQ  AX, AX \
	ADDL   DX, BX \
	MOVL   BX, to

// func matchAVX2(nibbles *[2][16]byte, block *[64]byte) uint64
TEXT ·matchAVX2(SB), NOSPLIT, $0-24
	MOVQ nibbles+0(FP), AX
	MOVQ block+8(FP), SI
	SETUP
	MASK
	VZEROUPPER
	MOVQ AX, ret+16(FP)
	RET

// func indexesAVX2(nibbles *[2][16]byte, dst []uint32, blocks []byte, base uint32) int
TEXT ·indexesAVX2(SB), NOSPLIT, $0-72
	MOVQ nibbles+0(FP), AX
	MOVQ dst_base+8(FP), R8
	MOVQ blocks_base+32(FP), SI
	MOVQ blocks_len+40(FP), CX
	MOVL base+56(FP), DX
	XORL R9, R9
	SETUP

block:
	MASK
	LEAQ    (R8)(R9*4), DI
	POPCNTQ AX, BX
	ADDQ    BX, R9

	// Writing four, needed or not, makes the loop's length predictable.
four:
	INDEX((DI))
	INDEX(4(DI))
	INDEX(8(DI))
	INDEX(12(DI))
	ADDQ  $16, DI
	TESTQ AX, AX
	JNZ   four

	ADDQ $64, SI
	ADDL $64, DX
	SUBQ $64, CX
	JG   block
	VZEROUPPER
	MOVQ R9, ret+64(FP)
	RET
