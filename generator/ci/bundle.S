// The bytes behind ci_bundled_checker. make/bundle.mk names the file.
        .section .rodata
        .globl BUNDLE_START, BUNDLE_END
BUNDLE_START:
        .incbin BUNDLE
BUNDLE_END:
        .byte 0

        .section .note.GNU-stack, "", %progbits
