#include "go_asm.h"
#include "textflag.h"

#define ADD_CHOSEN ·addChosenAVX512

#define LOAD_A(offset, at) VMOVUPD (offset)at, Z0
#define LOAD_B(offset, at) VMOVUPD (offset)at, Z1
#define LOAD_C(offset, at) VMOVUPD (offset)at, Z2
#define ADD_A(offset, at) VADDPD (offset)at, Z0, Z0
#define ADD_B(offset, at) VADDPD (offset)at, Z1, Z1
#define ADD_B_TO_A VADDPD Z1, Z0, Z0
#define ADD_C_TO_A VADDPD Z2, Z0, Z0
#define STORE_A(at) VMOVUPD Z0, at

#include "subsets_amd64.h"
