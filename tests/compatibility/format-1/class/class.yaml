format: 1
name: hw1
problems: [loop, cpu, gpu]
repo: repos/{student}.git
