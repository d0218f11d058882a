// A device clamps a float that does not fit the integer it is cast to, and x86-64 does not.
//
// The compiler's float-cast-overflow check tells the runtime of each such value just before its
// conversion, but cannot change the result. So these assembler macros take the names of the
// converting instructions, and let the runtime (casts.S) replace what they give. They keep every
// other register, the flags and the 128 bytes below the stack pointer.
#pragma once

#if defined(__x86_64__) && !defined(CK_RUNTIME)
asm(R"(
  .macro ck_offer_last_operand first, rest:vararg
  .ifnb \rest
  ck_offer_last_operand \rest
  .else
  lea -136(%rsp), %rsp
  movq $0, (%rsp)
  mov \first, (%rsp)
  call *__ck_after_cast@GOTPCREL(%rip)
  mov (%rsp), \first
  lea 136(%rsp), %rsp
  .endif
  .endm

  .macro ck_replace name
  .macro \name operands:vararg
  {load} \name \operands  # A prefix that changes nothing, and keeps this from being the macro.
  ck_offer_last_operand \operands
  .endm
  .endm

  .irp name, cvttss2si, cvttsd2si, vcvttss2si, vcvttsd2si
  ck_replace \name
  ck_replace \name\()l
  ck_replace \name\()q
  .endr
)");
#endif
