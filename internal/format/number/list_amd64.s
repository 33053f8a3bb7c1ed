//go:build !purego

#include "textflag.h"
#include "go_asm.h"

#define NEAREST $8
#define FLOOR $9

// The frame holds for each number its last 16 digits, its first, and the offset of its layout.
// R12 is eight times the number's index.
#define DIGITS 0
#define FIRSTS (16*const_mostPlain)
#define OFFSETS (24*const_mostPlain)

// SPREAD turns whole numbers below 10⁸ into their eight digits, a byte each, as spread does.
#define SPREAD(x, high, product) \
	VADDPD   constants_toInteger(R8), x, x           \
	VPMULUDQ constants_perE4(R8), x, high            \
	VPSRLQ   $40, high, high                         \
	VPMULUDQ constants_e4(R8), high, product         \
	VPSUBQ   product, x, x                           \
	VPSLLQ   $32, x, x                               \
	VPOR     high, x, x                              \
	VPMULHUW constants_perHundred(R8), x, high       \
	VPSRLW   $3, high, high                          \
	VPMULLD  constants_splitHundreds(R8), high, high \
	VPSLLD   $16, x, x                               \
	VPSUBD   high, x, x                              \
	VPMULHUW constants_perTen(R8), x, high           \
	VPMULLW  constants_splitTens(R8), high, high     \
	VPSLLW   $8, x, x                                \
	VPSUBW   high, x, x

// DIVIDE sets quotient to ⌊x / 10⁸⌋ and x to the remainder. Adding a half keeps clear of rounding.
#define DIVIDE(x, quotient) \
	VMOVUPD      constants_halfPerE8(R8), quotient \
	VFMADD231PD  Y13, x, quotient                  \
	VROUNDPD     FLOOR, quotient, quotient         \
	VFNMADD231PD Y12, quotient, x

// TEXT_OF sets text and length for the number at R12 + at.
#define TEXT_OF(at, text, length) \
	MOVQ           (OFFSETS+at)(SP)(R12*1), AX      \
	ADDQ           R9, AX                           \
	VBROADCASTI128 (DIGITS+2*at)(SP)(R12*2), Y0     \
	VPCMPGTB       X14, X0, X1                      \
	VPMOVMSKB      X1, length                       \
	LZCNTL         length, length                   \
	MOVBLZX        (layout_lengths-16)(AX)(length*1), length \
	VPSHUFB        layout_from(AX), Y0, text        \
	VPBROADCASTB   (FIRSTS+at)(SP)(R12*1), Y1       \
	VPAND          layout_first(AX), Y1, Y1         \
	VPOR           layout_fill(AX), text, text      \
	VPOR           Y1, text, text

#define PUT(text, length) \
	VMOVDQU text, (DI)           \
	MOVB    $',', (DI)(length*1) \
	LEAQ    1(DI)(length*1), DI

// func writePlain(dst *byte, values *float64, n int, c *constants, layouts *layout) (written, done int)
TEXT ·writePlain(SB), 0, $2048-56
	MOVQ    dst+0(FP), DI
	MOVQ    values+8(FP), SI
	MOVQ    n+16(FP), R10
	MOVQ    c+24(FP), R8
	MOVQ    layouts+32(FP), R9
	VMOVUPD constants_e8(R8), Y12
	VMOVUPD constants_perE8(R8), Y13
	VPXOR   Y14, Y14, Y14
	XORL    R12, R12

group:
	// R11 counts the numbers of this group: at most four, and none from the first that is not plain.
	MOVL       $4, R11
	CMPQ       R10, R11
	CMOVQLT    R10, R11
	MOVQ       R11, AX
	NEGQ       AX
	VMOVUPD    (constants_lanes+32)(R8)(AX*8), Y0
	VMASKMOVPD (SI)(R12*1), Y0, Y0
	VANDPD     constants_magnitude(R8), Y0, Y1
	VCMPPD     $0x1d, constants_least(R8), Y1, Y2  // ≥
	VCMPPD     $0x11, constants_beyond(R8), Y1, Y3 // <
	VANDPD     Y3, Y2, Y2
	VCMPPD     $0, Y14, Y1, Y3                     // =
	VORPD      Y2, Y3, Y3
	VMOVMSKPD  Y3, AX
	CMPL       AX, $15
	JEQ        scale
	NOTL       AX
	TZCNTL     AX, R11
	MOVQ       R11, R10
	TESTQ      R11, R11
	JEQ        rounded

scale:
	// Y2 is the power of two below each number, or 1 beside a zero. Y3 is the decimals, less one.
	VMOVUPD    constants_one(R8), Y3
	VBLENDVPD  Y2, Y1, Y3, Y2
	VANDPD     constants_exponent(R8), Y2, Y2
	VPSRLQ     $52, Y2, Y4
	VMOVDQU    constants_wholeExponent(R8), Y3
	VPSUBQ     Y4, Y3, Y3
	VPMULUDQ   constants_log10Of2(R8), Y3, Y3
	VPSRLQ     $22, Y3, Y3
	VPCMPEQQ   Y5, Y5, Y5
	VPXOR      Y4, Y4, Y4
	VGATHERQPD Y5, (constants_powers+8)(R8)(Y3*8), Y4

	// The scaled number is 10⁸ Y7 + Y5 + Y6, with Y7 and Y5 whole. Its interval reaches Y2 each way.
	VMULPD      Y4, Y1, Y5
	VFMSUB213PD Y5, Y4, Y1
	VMULPD      Y4, Y2, Y2
	VMULPD      constants_halfUnit(R8), Y2, Y2
	DIVIDE(Y5, Y7)
	VROUNDPD    NEAREST, Y1, Y4
	VSUBPD      Y4, Y1, Y6
	VADDPD      Y4, Y5, Y5

	// Take the nearest multiple of ten if it is inside. The ends of the interval are never whole.
	VADDPD    Y6, Y5, Y4
	VMULPD    constants_tenth(R8), Y4, Y4
	VROUNDPD  NEAREST, Y4, Y4
	VMULPD    constants_ten(R8), Y4, Y4
	VSUBPD    Y4, Y5, Y1
	VADDPD    Y6, Y1, Y1
	VANDPD    constants_magnitude(R8), Y1, Y1
	VCMPPD    $0x11, Y2, Y1, Y1
	VBLENDVPD Y1, Y4, Y5, Y5

	VMOVUPD Y7, DIGITS(SP)(R12*2)
	VMOVUPD Y5, (DIGITS+32)(SP)(R12*2)
	VPSLLQ  $2, Y3, Y3
	VPSRLQ  $63, Y0, Y0
	VPADDQ  Y0, Y3, Y3
	VMOVDQU Y3, OFFSETS(SP)(R12*1)
	LEAQ    (R12)(R11*8), R12
	SUBQ    R11, R10
	JGT     group

	// The work is in several loops, each short enough for the processor to overlap its rounds.
rounded:
	MOVQ R12, R13
	XORL R12, R12

split:
	// Carry, and take off the first digit.
	VMOVUPD DIGITS(SP)(R12*2), Y7
	VMOVUPD (DIGITS+32)(SP)(R12*2), Y5
	DIVIDE(Y5, Y4)
	VADDPD  Y4, Y7, Y7
	DIVIDE(Y7, Y4)
	VMOVUPD Y7, DIGITS(SP)(R12*2)
	VMOVUPD Y5, (DIGITS+32)(SP)(R12*2)
	VADDPD  constants_toInteger(R8), Y4, Y1
	VMOVDQU Y1, FIRSTS(SP)(R12*1)
	VCMPPD  $0, Y14, Y4, Y4
	VMOVDQU OFFSETS(SP)(R12*1), Y3
	VPSUBQ  Y4, Y3, Y3
	VPSUBQ  Y4, Y3, Y3
	VPSLLQ  $7, Y3, Y3                 // layout__size
	VMOVDQU Y3, OFFSETS(SP)(R12*1)
	ADDQ    $32, R12
	CMPQ    R12, R13
	JLT     split
	XORL    R12, R12

spread:
	VMOVUPD      DIGITS(SP)(R12*2), Y7
	VMOVUPD      (DIGITS+32)(SP)(R12*2), Y5
	SPREAD(Y7, Y1, Y2)
	SPREAD(Y5, Y6, Y8)
	VPUNPCKLQDQ  Y5, Y7, Y1
	VPUNPCKHQDQ  Y5, Y7, Y2
	VMOVDQU      X1, DIGITS(SP)(R12*2)
	VMOVDQU      X2, (DIGITS+16)(SP)(R12*2)
	VEXTRACTI128 $1, Y1, (DIGITS+32)(SP)(R12*2)
	VEXTRACTI128 $1, Y2, (DIGITS+48)(SP)(R12*2)
	ADDQ         $32, R12
	CMPQ         R12, R13
	JLT          spread

	// Four numbers are read before any is written: where the processor may not guess that a load
	// misses an earlier store, as in many virtual machines, it waits for that store's address.
	XORL R12, R12
	JMP  fours

four:
	TEXT_OF(0, Y2, BX)
	TEXT_OF(8, Y3, CX)
	TEXT_OF(16, Y4, DX)
	TEXT_OF(24, Y5, R11)
	PUT(Y2, BX)
	PUT(Y3, CX)
	PUT(Y4, DX)
	PUT(Y5, R11)
	ADDQ $32, R12

fours:
	LEAQ 32(R12), AX
	CMPQ AX, R13
	JLE  four
	JMP  ones

one:
	TEXT_OF(0, Y2, BX)
	PUT(Y2, BX)
	ADDQ $8, R12

ones:
	CMPQ R12, R13
	JLT  one

	SUBQ dst+0(FP), DI
	MOVQ DI, written+40(FP)
	SHRQ $3, R13
	MOVQ R13, done+48(FP)
	VZEROUPPER
	RET
