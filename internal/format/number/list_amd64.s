//go:build !purego

#include "textflag.h"
#include "go_asm.h"

#define NEAREST $8
#define FLOOR $9

// The frame: for each of four numbers its last 16 digits, its first as text, and its layout's offset.
#define DIGITS 0
#define FIRSTS 64
#define OFFSETS 96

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

// func writePlain(dst *byte, values *float64, n int, c *constants, layouts *layout) (written, done int)
TEXT ·writePlain(SB), NOSPLIT, $128-56
	MOVQ    dst+0(FP), DI
	MOVQ    values+8(FP), SI
	MOVQ    n+16(FP), R10
	MOVQ    c+24(FP), R8
	MOVQ    layouts+32(FP), R9
	VMOVUPD constants_e8(R8), Y12
	VMOVUPD constants_perE8(R8), Y13
	VPXOR   Y14, Y14, Y14

group:
	// R11 counts the numbers of this group: at most four, and none from the first that is not plain.
	MOVL       $4, R11
	CMPQ       R10, R11
	CMOVQLT    R10, R11
	MOVQ       R11, AX
	NEGQ       AX
	VMOVUPD    constants_noneAfter(R8)(AX*8), Y0
	VMASKMOVPD (SI), Y0, Y0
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
	JEQ        end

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

	// Carry, and split into the first digit Y4 and twice eight.
	DIVIDE(Y5, Y4)
	VADDPD       Y4, Y7, Y7
	DIVIDE(Y7, Y4)
	SPREAD(Y7, Y1, Y2)
	SPREAD(Y5, Y6, Y8)
	VPUNPCKLQDQ  Y5, Y7, Y1
	VPUNPCKHQDQ  Y5, Y7, Y2
	VMOVDQU      X1, (DIGITS+0)(SP)
	VMOVDQU      X2, (DIGITS+16)(SP)
	VEXTRACTI128 $1, Y1, (DIGITS+32)(SP)
	VEXTRACTI128 $1, Y2, (DIGITS+48)(SP)
	VADDPD       constants_textZero(R8), Y4, Y1
	VMOVDQU      Y1, FIRSTS(SP)

	VCMPPD  $0, Y14, Y4, Y4
	VPADDQ  Y3, Y3, Y3
	VPSUBQ  Y4, Y3, Y3
	VPADDQ  Y3, Y3, Y3
	VPSRLQ  $63, Y0, Y0
	VPADDQ  Y0, Y3, Y3
	VPSLLQ  $7, Y3, Y3      // layout__size
	VMOVDQU Y3, OFFSETS(SP)

	XORL R12, R12
	LEAQ (R11*8), R13

number:
	MOVQ           OFFSETS(SP)(R12*1), AX
	ADDQ           R9, AX
	VBROADCASTI128 DIGITS(SP)(R12*2), Y0
	VPCMPGTB       X14, X0, X1
	VPMOVMSKB      X1, BX
	LZCNTL         BX, BX                         // 16 more than the trailing zeros
	VPSHUFB        layout_from(AX), Y0, Y0
	VPOR           layout_fill(AX), Y0, Y0
	VMOVDQU        Y0, (DI)
	MOVBLZX        layout_firstAt(AX), CX
	MOVL           FIRSTS(SP)(R12*1), DX
	MOVB           DX, (DI)(CX*1)
	MOVBLZX        (layout_length-16)(AX)(BX*1), BX
	MOVB           $',', (DI)(BX*1)
	LEAQ           1(DI)(BX*1), DI
	ADDQ           $8, R12
	CMPQ           R12, R13
	JLT            number

	ADDQ R13, SI
	SUBQ R11, R10
	JGT  group

end:
	SUBQ dst+0(FP), DI
	MOVQ DI, written+40(FP)
	SUBQ values+8(FP), SI
	SHRQ $3, SI
	MOVQ SI, done+48(FP)
	VZEROUPPER
	RET
