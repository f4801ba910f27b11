---@type vim.lsp.Config
return {
  cmd = { "rules", "lsp" },
  filetypes = { "rules" },
  root_markers = { "book.rules", ".git" },
}
