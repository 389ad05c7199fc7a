sources += files(
  'estimate.c',
  'sky.c',
  'solid.c',
  'trace.c',
)

# The inner loops, once for each instruction set. Their products may fuse with sums.
kernel_flags = {'base': []}
if host_machine.cpu_family() == 'x86_64'
  kernel_flags += {
    'avx2': ['-mavx2', '-mfma'],
    'avx512': ['-mavx512f', '-mavx512dq', '-mavx512vl', '-mfma'],
  }
endif
kernels = []
foreach name, flags : kernel_flags
  kernels += static_library('kernel_' + name, 'kernel.c',
    c_args: flags + ['-ffp-contract=fast', '-DKERNEL_NAME=kernel_' + name],
    include_directories: includes, dependencies: dependencies)
endforeach
dependencies += declare_dependency(link_with: kernels)
