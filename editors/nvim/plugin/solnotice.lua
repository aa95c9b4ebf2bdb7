if vim.fn.has('nvim-0.11') == 0 then
  return -- :checkhealth solnotice says so
end

-- Not in the configuration's on_attach, which a user's own would replace.
vim.api.nvim_create_autocmd('LspAttach', {
  group = vim.api.nvim_create_augroup('solnotice', {}),
  callback = function(event)
    local client = vim.lsp.get_client_by_id(event.data.client_id)
    if not client or client.name ~= 'solnotice' then
      return
    end
    local settings = client.settings.solnotice or {}
    if settings.inlayHints ~= false then
      vim.lsp.inlay_hint.enable(true, { bufnr = event.buf })
    end
    if settings.ghostText ~= false and vim.lsp.inline_completion then
      require('solnotice.ghost').attach(event.buf)
    end
  end,
})

vim.keymap.set('i', '<Plug>(solnotice-accept)', function()
  require('solnotice.ghost').accept()
end, { desc = 'Accept the suggested notice' })

local function command(name, action, description)
  vim.api.nvim_create_user_command(name, function()
    require('solnotice.commands')[action]()
  end, { desc = description, bar = true })
end

command('SolnoticeCheck', 'check', "List the whole project's findings in the quickfix list")
command('SolnoticeDocument', 'document_file', 'Draft the missing notices of this buffer')
command('SolnoticeDocumentWorkspace', 'document_workspace', 'Draft the missing notices of the whole project')
command('SolnoticeCoverage', 'coverage', 'Count the declarations of the project that have a notice')
command('SolnoticeRestart', 'restart', 'Restart the solnotice server')
