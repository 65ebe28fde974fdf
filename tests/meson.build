subdir('synth')
