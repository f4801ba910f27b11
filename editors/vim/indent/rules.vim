" Indents the rules language: one step inside brackets, and one where a statement runs on.

if exists('b:did_indent')
  finish
endif
let b:did_indent = 1

setlocal autoindent indentexpr=RulesIndent(v:lnum) indentkeys=0},0],0),!^F,o,O,0=then,0=else,0=when
let b:undo_indent = 'setlocal autoindent< indentexpr< indentkeys<'

" The indent of a line, in columns.
function! RulesIndent(line) abort
  let opener = s:LineOfOpenBracket(a:line)
  let outer = opener ? indent(opener) : 0
  if s:Code(a:line) =~# '^\s*[]})]'
    return outer
  endif
  let inner = opener ? outer + shiftwidth() : 0
  let in_list = opener && s:Code(opener) !~# '{$'
  return !in_list && s:RunsOn(a:line) ? inner + shiftwidth() : inner
endfunction

" A line with its texts emptied, and without its comment or trailing blanks.
function! s:Code(line) abort
  let code = substitute(getline(a:line), '"\%(\\.\|[^"\\]\)*"', '""', 'g')
  return substitute(code, '\s*\%(#.*\)\=$', '', '')
endfunction

" The line of the nearest bracket that is still open at the start of this one, or 0.
function! s:LineOfOpenBracket(line) abort
  let depth = 0
  for above in range(a:line - 1, 1, -1)
    for bracket in reverse(split(substitute(s:Code(above), '[^][(){}]', '', 'g'), '\zs'))
      let depth += bracket =~# '[[({]' ? 1 : -1
      if depth > 0
        return above
      endif
    endfor
    if depth == 0 && getline(above) =~# '^\h'
      break
    endif
  endfor
  return 0
endfunction

" Whether a line goes on with the statement above it.
function! s:RunsOn(line) abort
  let starts = '^\s*\%([-+]\|\%(then\|else\|when\|and\|or\)\>\)'
  let ends = '\%([-+*/^,=<>]\|??\|\<\%(then\|else\|and\|or\)\)$'
  return s:NearestCode(a:line, 1) =~# starts || s:NearestCode(a:line - 1, -1) =~# ends
endfunction

" The code of a line or, if it is a comment, of the first line in one direction that is not.
function! s:NearestCode(line, direction) abort
  let line = a:line
  while getline(line) =~# '^\s*#'
    let line += a:direction
  endwhile
  return s:Code(line)
endfunction
