---@type vim.lsp.Config
return {
  cmd = { 'solnotice', 'lsp' },
  filetypes = { 'solidity' },
  root_markers = {
    'foundry.toml',
    'hardhat.config.ts',
    'hardhat.config.js',
    'truffle-config.js',
    'solnotice.toml',
    '.git',
  },
  handlers = { ['textDocument/inlayHint'] = require('solnotice.hints').on_answer },
  settings = { solnotice = { inlayHints = true, ghostText = true } },
}
