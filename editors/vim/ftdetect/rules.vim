" Vim takes a .rules file for Snort's (hog) unless its folder says udev, ufw or polkit.
autocmd BufNewFile,BufRead *.rules if &filetype =~# '^\%(hog\)\=$' | set filetype=rules | endif
