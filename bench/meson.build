# Programs that the benchmarks use.
foreach name : ['plain_loop']
  executable(name, name + '.c', dependencies: core)
endforeach
