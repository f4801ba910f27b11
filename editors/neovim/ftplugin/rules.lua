-- Colours and folds from tree-sitter, once its parser is built.

if vim.treesitter.language.add("rules") then
  vim.treesitter.start()
  vim.wo[0][0].foldexpr = "v:lua.vim.treesitter.foldexpr()"
end
