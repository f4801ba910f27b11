-- Recognises .rules files, and starts the language server for them.

local editors = vim.fs.dirname(vim.fs.dirname(vim.fs.dirname(debug.getinfo(1, "S").source:sub(2))))

-- Comments, indentation, and colours until the parser is built, all come from the Vim files.
vim.opt.runtimepath:append(vim.fs.joinpath(editors, "vim"))

vim.filetype.add({
  extension = { rules = "rules" },
  -- Other programs' files that end in .rules keep their types.
  pattern = {
    [".*/udev/.*%.rules"] = "udevrules",
    [".*/polkit%-1/.*%.rules"] = "javascript",
    ["/etc/ufw/.*%.rules"] = "conf",
  },
})

vim.lsp.enable("rules")
