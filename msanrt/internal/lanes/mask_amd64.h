// What the functions that walk a mask share.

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
