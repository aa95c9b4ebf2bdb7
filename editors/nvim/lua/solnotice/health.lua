local health = vim.health

local M = {}

local function check_editor()
  if vim.lsp.is_enabled and not vim.lsp.is_enabled('solnotice') then
    health.warn('The server is not enabled', "Add vim.lsp.enable('solnotice') to init.lua")
  end
  for _, client in ipairs(vim.lsp.get_clients({ name = 'solnotice' })) do
    health.ok('Running in ' .. (client.root_dir or 'no project'))
  end
  if not vim.lsp.inline_completion then
    return health.info('Ghost text needs Neovim 0.12. Completion, <C-x><C-o>, gives the same drafts')
  end
  local ghost = require('solnotice.ghost')
  if vim.fn.hasmapto(ghost.plug, 'i') == 1 then
    health.ok('Your own mapping accepts ghost text')
  elseif vim.fn.maparg(ghost.key, 'i') == '' then
    health.ok(ghost.key .. ' accepts ghost text')
  else
    health.warn(ghost.key .. ' is taken, so it does not accept ghost text', 'Map another key to ' .. ghost.plug)
  end
end

local function check_binary(config)
  local program = type(config.cmd) == 'table' and config.cmd[1] or 'solnotice'
  if vim.fn.executable(program) == 0 then
    return health.error(program .. ' was not found', 'Put it on PATH, or set `cmd`: see :help solnotice-settings')
  end
  local command = { program, 'doctor', '--format', 'json' }
  local device = vim.tbl_get(config, 'settings', 'solnotice', 'device')
  if device then
    vim.list_extend(command, { '--device', device })
  end
  -- In an empty folder, since doctor would otherwise search all of the working directory for projects.
  local empty = vim.fn.tempname()
  vim.fn.mkdir(empty)
  local run = vim.system(command, { cwd = empty, env = config.cmd_env, text = true }):wait()
  local decoded, report = pcall(vim.json.decode, run.stdout, { luanil = { object = true } })
  if not decoded then
    return health.error(program .. ' doctor failed: ' .. run.stderr)
  end
  health.ok(('solnotice %s at %s'):format(report.version, vim.fn.exepath(program)))
  if report.can_draft then
    health.ok(('Drafting works, with ONNX Runtime %s on %s'):format(report.runtime_version, report.device))
  else
    health.error('Drafting does not work', report.problems)
  end
end

function M.check()
  health.start('solnotice')
  if vim.fn.has('nvim-0.11') == 0 then
    return health.error('solnotice needs Neovim 0.11 or later')
  end
  check_binary(vim.lsp.config.solnotice)
  check_editor()
end

return M
