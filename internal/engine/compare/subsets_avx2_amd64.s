#include "go_asm.h"
#include "textflag.h"

#define ADD_CHOSEN ·addChosenAVX2

#define LOAD_A(offset, at) VMOVUPD (offset)at, Y0; VMOVUPD (offset+32)at, Y3
#define LOAD_B(offset, at) VMOVUPD (offset)at, Y1; VMOVUPD (offset+32)at, Y4
#define LOAD_C(offset, at) VMOVUPD (offset)at, Y2; VMOVUPD (offset+32)at, Y5
#define ADD_A(offset, at) VADDPD (offset)at, Y0, Y0; VADDPD (offset+32)at, Y3, Y3
#define ADD_B(offset, at) VADDPD (offset)at, Y1, Y1; VADDPD (offset+32)at, Y4, Y4
#define ADD_B_TO_A VADDPD Y1, Y0, Y0; VADDPD Y4, Y3, Y3
#define ADD_C_TO_A VADDPD Y2, Y0, Y0; VADDPD Y5, Y3, Y3
#define STORE_A(at) VMOVUPD Y0, at; VMOVUPD Y3, (32)at

#include "subsets_amd64.h"
