//go:build !purego

#include "textflag.h"
#include "mask_amd64.h"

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

TEXT ·anyNonZero32Vector(SB), NOSPLIT, $0-33
	MOVQ a+0(FP), SI
	MOVQ mask_base+8(FP), BX
	MOVQ mask_len+16(FP), CX
	MOVQ $-256, R8
	VPXOR Y2, Y2, Y2

#define FOLD(at) VPOR (at)(SI)(R9*1), Y2, Y2
word:
	NEXT_WORD(256)
	CMPQ AX, $-1
	JNE partial
	EIGHT(FOLD, 0)
	JMP word
partial:
	SIGNS32
	VPSRAD $31, Y1, Y1
	VPAND (SI)(R9*1), Y1, Y0
	VPOR Y0, Y2, Y2
	NEXT_VECTOR(8)
done:
	VPTEST Y2, Y2
	SETNE ret+32(FP)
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
