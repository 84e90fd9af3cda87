//go:build !purego

#include "textflag.h"

// func prefetch(memory []byte, offsets []uint32, span int)
TEXT ·prefetch(SB), NOSPLIT, $0-56
	MOVQ memory_base+0(FP), AX
	MOVQ offsets_base+24(FP), BX
	MOVQ offsets_len+32(FP), CX
	MOVQ span+48(FP), DX
	DECQ DX
	TESTQ CX, CX
	JZ   done

offset:
	MOVL (BX), SI
	ADDQ AX, SI
	MOVQ DX, DI

line:
	PREFETCHT0 (SI)(DI*1)
	SUBQ       $64, DI
	JG         line
	PREFETCHT0 (SI)
	ADDQ       $4, BX
	DECQ       CX
	JNZ        offset

done:
	RET
