//go:build !purego

#include "textflag.h"

// Shifting a mask's byte left by these brings each lane's bit to that lane's sign.
DATA toSign32<>+0(SB)/8, $0x0000001e0000001f
DATA toSign32<>+8(SB)/8, $0x0000001c0000001d
DATA toSign32<>+16(SB)/8, $0x0000001a0000001b
DATA toSign32<>+24(SB)/8, $0x0000001800000019
GLOBL toSign32<>(SB), RODATA|NOPTR, $32

DATA toSign64<>+0(SB)/8, $63
DATA toSign64<>+8(SB)/8, $62
DATA toSign64<>+16(SB)/8, $61
DATA toSign64<>+24(SB)/8, $60
GLOBL toSign64<>(SB), RODATA|NOPTR, $32

// How far each of eight consecutive words lies from the first.
DATA strides<>+0(SB)/8, $0x0000000400000000
DATA strides<>+8(SB)/8, $0x0000000c00000008
DATA strides<>+16(SB)/8, $0x0000001400000010
DATA strides<>+24(SB)/8, $0x0000001c00000018
GLOBL strides<>(SB), RODATA|NOPTR, $32

// EIGHT repeats a step for eight vectors, the first of them at byte offset at.
#define EIGHT(step, at) \
	step(at); step(at+32); step(at+64); step(at+96); step(at+128); step(at+160); step(at+192); step(at+224)

// NEXT_WORD puts the next word of the mask at BX, which has CX words left, in AX. It moves R8 on
// to the byte offset of that word's lanes and copies it to R9. It skips empty words, and leaves
// for done after the last. R8 starts one block before 0.
#define NEXT_WORD(blockBytes) \
	DECQ CX; \
	JMI done; \
	MOVQ (BX), AX; \
	ADDQ $8, BX; \
	ADDQ $blockBytes, R8; \
	MOVQ R8, R9; \
	TESTQ AX, AX; \
	JEQ word

#define SIGNS32 VMOVD AX, X1; VPBROADCASTD X1, Y1; VPSLLVD toSign32<>(SB), Y1, Y1
#define SIGNS64 VMOVQ AX, X1; VPBROADCASTQ X1, Y1; VPSLLVQ toSign64<>(SB), Y1, Y1

// NEXT_VECTOR drops one vector's bits from AX, and goes to partial while any are left.
#define NEXT_VECTOR(lanes) ADDQ $32, R9; SHRQ $lanes, AX; JNE partial; JMP word

TEXT ·fillVector(SB), NOSPLIT, $0-24
	MOVQ dst+0(FP), DI
	MOVQ pattern+8(FP), AX
	MOVQ bytes+16(FP), CX
	VMOVQ AX, X0
	VPBROADCASTQ X0, Y0
	JMP test

#define FILL(at) VMOVDQU Y0, (at)(DI)
block:
	EIGHT(FILL, 0)
	ADDQ $256, DI
	SUBQ $256, CX
test:
	CMPQ CX, $256
	JGE block
	TESTQ CX, CX
	JLE done
rest:
	FILL(0)
	ADDQ $32, DI
	SUBQ $32, CX
	JGT rest
done:
	VZEROUPPER
	RET

TEXT ·nonZeroVector(SB), NOSPLIT, $0-40
	MOVQ mask_base+0(FP), BX
	MOVQ a+24(FP), SI
	MOVQ n+32(FP), CX
	VPXOR Y0, Y0, Y0
	CMPQ CX, $8
	JGT word
	TESTQ CX, CX
	JLE done
	VPCMPEQD (SI), Y0, Y1
	VMOVMSKPS Y1, AX
	NOTQ AX
	MOVQ AX, (BX)
	JMP done

// ZEROS puts a bit in result for each of 32 lanes that is zero. Packing works within each half of a
// vector, so the lanes have to be put back in order.
#define ZEROS(at, result) \
	VPCMPEQD (at)(SI), Y0, Y1; \
	VPCMPEQD (at+32)(SI), Y0, Y2; \
	VPCMPEQD (at+64)(SI), Y0, Y3; \
	VPCMPEQD (at+96)(SI), Y0, Y4; \
	VPACKSSDW Y2, Y1, Y1; \
	VPACKSSDW Y4, Y3, Y3; \
	VPACKSSWB Y3, Y1, Y1; \
	VPERMQ $0xd8, Y1, Y1; \
	VPSHUFD $0xd8, Y1, Y1; \
	VPMOVMSKB Y1, result
word:
	ZEROS(0, AX)
	ZEROS(128, DX)
	SHLQ $32, DX
	ORQ DX, AX
	NOTQ AX
	MOVQ AX, (BX)
	ADDQ $8, BX
	ADDQ $256, SI
	SUBQ $64, CX
	JGT word
done:
	VZEROUPPER
	RET

#define COPY(at) VMOVDQU (at)(SI)(R9*1), Y0; VMOVDQU Y0, (at)(DI)(R9*1)

TEXT ·blend32Vector(SB), NOSPLIT, $0-40
	MOVQ dst+0(FP), DI
	MOVQ src+8(FP), SI
	MOVQ mask_base+16(FP), BX
	MOVQ mask_len+24(FP), CX
	MOVQ $-256, R8
word:
	NEXT_WORD(256)
	CMPQ AX, $-1
	JNE partial
	EIGHT(COPY, 0)
	JMP word
partial:
	SIGNS32
	VMOVDQU (DI)(R9*1), Y0
	VBLENDVPS Y1, (SI)(R9*1), Y0, Y0
	VMOVDQU Y0, (DI)(R9*1)
	NEXT_VECTOR(8)
done:
	VZEROUPPER
	RET

TEXT ·blend64Vector(SB), NOSPLIT, $0-40
	MOVQ dst+0(FP), DI
	MOVQ src+8(FP), SI
	MOVQ mask_base+16(FP), BX
	MOVQ mask_len+24(FP), CX
	MOVQ $-512, R8
word:
	NEXT_WORD(512)
	CMPQ AX, $-1
	JNE partial
	EIGHT(COPY, 0)
	EIGHT(COPY, 256)
	JMP word
partial:
	SIGNS64
	VMOVDQU (DI)(R9*1), Y0
	VBLENDVPD Y1, (SI)(R9*1), Y0, Y0
	VMOVDQU Y0, (DI)(R9*1)
	NEXT_VECTOR(4)
done:
	VZEROUPPER
	RET

// Y2 collects the greatest value and Y3 every bit that is set.
TEXT ·anyOutside32Vector(SB), NOSPLIT, $0-41
	MOVQ a+0(FP), SI
	MOVQ mask_base+16(FP), BX
	MOVQ mask_len+24(FP), CX
	MOVQ $-256, R8
	VPXOR Y2, Y2, Y2
	VPXOR Y3, Y3, Y3

#define FOLD(at) VMOVDQU (at)(SI)(R9*1), Y0; VPMAXUD Y0, Y4, Y4; VPOR Y0, Y5, Y5
word:
	NEXT_WORD(256)
	CMPQ AX, $-1
	JNE partial
	VPXOR Y4, Y4, Y4
	VPXOR Y5, Y5, Y5
	EIGHT(FOLD, 0)
	VPMAXUD Y4, Y2, Y2
	VPOR Y5, Y3, Y3
	JMP word
partial:
	SIGNS32
	VPSRAD $31, Y1, Y1
	VPAND (SI)(R9*1), Y1, Y0
	VPMAXUD Y0, Y2, Y2
	VPOR Y0, Y3, Y3
	NEXT_VECTOR(8)
done:
	MOVL highest+8(FP), AX
	VMOVD AX, X0
	VPBROADCASTD X0, Y0
	MOVL forbidden+12(FP), AX
	VMOVD AX, X1
	VPBROADCASTD X1, Y1
	VPMAXUD Y0, Y2, Y2
	VPXOR Y0, Y2, Y2
	VPAND Y1, Y3, Y3
	VPOR Y3, Y2, Y2
	VPTEST Y2, Y2
	SETNE ret+40(FP)
	VZEROUPPER
	RET

// The only 64-bit comparison is signed, so both sides have their signs flipped by Y3.
TEXT ·anyAbove64Vector(SB), NOSPLIT, $0-41
	MOVQ a+0(FP), SI
	MOVQ highest+8(FP), AX
	MOVQ mask_base+16(FP), BX
	MOVQ mask_len+24(FP), CX
	MOVQ $-512, R8
	VPXOR Y2, Y2, Y2
	VPCMPEQD Y3, Y3, Y3
	VPSLLQ $63, Y3, Y3
	VMOVQ AX, X4
	VPBROADCASTQ X4, Y4
	VPXOR Y3, Y4, Y4

#define ABOVE(at) VPXOR (at)(SI)(R9*1), Y3, Y0; VPCMPGTQ Y4, Y0, Y0
#define FOLD_ABOVE(at) ABOVE(at); VPOR Y0, Y5, Y5
word:
	NEXT_WORD(512)
	CMPQ AX, $-1
	JNE partial
	VPXOR Y5, Y5, Y5
	EIGHT(FOLD_ABOVE, 0)
	EIGHT(FOLD_ABOVE, 256)
	VPOR Y5, Y2, Y2
	JMP word
partial:
	SIGNS64
	ABOVE(0)
	VPAND Y1, Y0, Y0
	VPOR Y0, Y2, Y2
	NEXT_VECTOR(4)
done:
	VTESTPD Y2, Y2
	SETNE ret+40(FP)
	VZEROUPPER
	RET

// SPREAD puts the first of eight offsets in R10, and how far each lies from it in Y1.
#define SPREAD \
	MOVL (SI)(R9*1), R10; \
	VPBROADCASTD (SI)(R9*1), Y0; \
	VMOVDQU (SI)(R9*1), Y1; \
	VPSUBD Y0, Y1, Y1

// Single loads beat VPGATHERDD on many processors, and take unsigned offsets.
#define INSERT(at, lane, vector) MOVL (at)(SI)(R9*1), R10; VPINSRD $lane, (DX)(R10*1), vector, vector

TEXT ·gatherVector(SB), NOSPLIT, $0-48
	MOVQ values+0(FP), DI
	MOVQ data+8(FP), DX
	MOVQ offsets+16(FP), SI
	MOVQ mask_base+24(FP), BX
	MOVQ mask_len+32(FP), CX
	MOVQ $-256, R8
	VMOVDQU strides<>(SB), Y7
word:
	NEXT_WORD(256)
	PCALIGN $32
partial:
	CMPB AX, $0xff
	JNE some
	SPREAD
	VPXOR Y7, Y1, Y2
	VPTEST Y2, Y2
	JNE apart
	VMOVDQU (DX)(R10*1), Y0
	VMOVDQU Y0, (DI)(R9*1)
	NEXT_VECTOR(8)
apart:
	VPTEST Y1, Y1
	JNE scattered
	VPBROADCASTD (DX)(R10*1), Y0
	VMOVDQU Y0, (DI)(R9*1)
	NEXT_VECTOR(8)
scattered:
	VMOVD (DX)(R10*1), X0
	INSERT(4, 1, X0)
	INSERT(8, 2, X0)
	INSERT(12, 3, X0)
	MOVL 16(SI)(R9*1), R10
	VMOVD (DX)(R10*1), X1
	INSERT(20, 1, X1)
	INSERT(24, 2, X1)
	INSERT(28, 3, X1)
	VINSERTI128 $1, X1, Y0, Y0
	VMOVDQU Y0, (DI)(R9*1)
	NEXT_VECTOR(8)
some:
	MOVBLZX AX, R11
	JMP test
lane:
	BSFL R11, R12
	LEAQ (R9)(R12*4), R12
	MOVL (SI)(R12*1), R10
	MOVL (DX)(R10*1), R10
	MOVL R10, (DI)(R12*1)
	LEAL -1(R11), R12
	ANDL R12, R11
test:
	TESTL R11, R11
	JNE lane
	NEXT_VECTOR(8)
done:
	VZEROUPPER
	RET

#define STORE(at, base) MOVL (at)(SI)(base*1), R10; MOVL (at)(DI)(base*1), R13; MOVL R13, (DX)(R10*1)

TEXT ·scatterVector(SB), NOSPLIT, $0-48
	MOVQ values+0(FP), DI
	MOVQ data+8(FP), DX
	MOVQ offsets+16(FP), SI
	MOVQ mask_base+24(FP), BX
	MOVQ mask_len+32(FP), CX
	MOVQ $-256, R8
	VMOVDQU strides<>(SB), Y7
word:
	NEXT_WORD(256)
	PCALIGN $32
partial:
	CMPB AX, $0xff
	JNE some
	SPREAD
	VPXOR Y7, Y1, Y2
	VPTEST Y2, Y2
	JNE scattered
	VMOVDQU (DI)(R9*1), Y0
	VMOVDQU Y0, (DX)(R10*1)
	NEXT_VECTOR(8)
scattered:
	STORE(0, R9); STORE(4, R9); STORE(8, R9); STORE(12, R9)
	STORE(16, R9); STORE(20, R9); STORE(24, R9); STORE(28, R9)
	NEXT_VECTOR(8)
some:
	MOVBLZX AX, R11
	JMP test
lane:
	BSFL R11, R12
	LEAQ (R9)(R12*4), R12
	STORE(0, R12)
	LEAL -1(R11), R12
	ANDL R12, R11
test:
	TESTL R11, R11
	JNE lane
	NEXT_VECTOR(8)
done:
	VZEROUPPER
	RET
