-- Sits at a second Neovim, in a terminal: types keys, and reads its screen and the files that it saves.
-- Usage: nvim -l session.lua INIT_FILE, in the project's folder. Nothing here depends on the model's wording.

local patience = 180000
local has_ghost_text = vim.fn.has('nvim-0.12') == 1

vim.o.columns, vim.o.lines = 220, 80
vim.api.nvim_open_win(0, true, { relative = 'editor', row = 0, col = 0, width = 220, height = 75 })
local job = vim.fn.jobstart({ vim.v.progpath, '-u', arg[1], '-n', '-i', 'NONE', 'src/Vault.sol' }, { term = true })

local function screen()
  return table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, false), '\n')
end

local function await(what, condition)
  if not vim.wait(patience, condition, 50) then
    error(('still waiting for %s on this screen:\n%s'):format(what, screen()), 3)
  end
end

local function see(pattern)
  local found
  await(pattern, function()
    found = screen():match(pattern)
    return found ~= nil
  end)
  return found
end

local function press(keys)
  vim.fn.chansend(job, vim.keycode(keys))
end

local function read(name)
  return table.concat(vim.fn.readfile(name), '\n')
end

local saves = 0
local function save()
  saves = saves + 1
  press((':silent wall | let g:saves = %d<CR>'):format(saves))
  see(('unsaved=0 saves=%d '):format(saves))
end

-- Diagnostics and inlay hints
see('findings=4')
see('function withdraw[^\n]*draft[^:\n]*: %S')

-- Quick fix
press('/withdraw(<CR>gra')
local offered = see('1: Add notice[^:]*: (%S+ %S+)')
press('1<CR>')
see('findings=3')
save()
assert(read('src/Vault.sol'):find('/// @notice ' .. offered, 1, true), read('src/Vault.sol'))

-- Ghost text is sure to go on from the first word of the draft. The full stop shows that the hint is drawn whole.
local function start_notice(name)
  local typed = '/// @notice ' .. see('function ' .. name .. '%([^\n]*draft[^:\n]*: (%S+ )[^\n]*%.')
  press('/function ' .. name .. '(<CR>O' .. typed)
  return typed
end

local function above(name)
  return '[^\n]*\n[^\n]*function ' .. name .. '%('
end

-- Ghost text, or completion in its place
local typed = start_notice('depositOf')
local column = #'    ' + #typed + 1
see(('column=%d '):format(column))
local suggested = vim.pesc(typed) .. '%S'
if has_ghost_text then
  suggested = vim.pesc(see('(' .. suggested .. '+)' .. above('depositOf')))
end
press(has_ghost_text and '<C-l>' or '<C-x><C-o>')
await('the cursor to move on', function()
  return tonumber(screen():match('column=(%d+) ') or 0) > column
end)
press('<C-\\><C-n>')
save()
assert(read('src/Vault.sol'):find(suggested .. above('depositOf')), read('src/Vault.sol'))

-- A suggestion for text that has since changed must not be written
if has_ghost_text then
  typed = start_notice('deposit')
  see(vim.pesc(typed) .. '%S' .. above('deposit'))
  press('xyz<C-l>')
  see('xyz')
  press('<C-\\><C-n>')
  save()
  assert(read('src/Vault.sol'):find(typed .. 'xyz\n', 1, true), read('src/Vault.sol'))
  press('dd')
end

-- Hover on a call
press('/transferFrom(msg<CR>K')
see('Moves amount tokens from msg%.sender to address%(this%)%.')
press('gg')

-- The pre-deploy check, and coverage asked for from its window
press(':SolnoticeCheck<CR>')
see('src/Unopened%.sol|%d+ col [^\n]*setFee')
see('src/Vault%.sol|%d+ col [^\n]*setDepositLimit')
press(':SolnoticeCoverage<CR>')
see('said=solnotice: 4 of 7 have a notice')
press(':cclose<CR>')

-- Restart, with a changed setting
see('function setDepositLimit[^\n]*draft[^:\n]*: %S')
press(":lua vim.lsp.config('solnotice', { settings = { solnotice = { inlayHints = false } } })<CR>:SolnoticeRestart<CR>")
await('the second server, and no hints', function()
  return screen():find('clients=2 ') and not screen():find('draft[^:\n]*: %S')
end)

-- Document the buffer, then the rest
press(':SolnoticeDocument<CR>')
see('// solnotice: draft')
save()
assert(not read('src/Unopened.sol'):find('@notice'))
press(':SolnoticeDocumentWorkspace<CR>')
see('unsaved=1')
save()
assert(read('src/Unopened.sol'):find('/// @notice %S'), read('src/Unopened.sol'))

-- Health and help
press(':checkhealth solnotice<CR>')
see('OK Drafting works')
see('OK Running in')
assert(not screen():find('WARNING') and not screen():find('ERROR'), screen())
press(':help SolnoticeCheck<CR>')
see('The check before a deployment')

press(':qall!<CR>')
assert(vim.fn.jobwait({ job }, patience)[1] == 0, screen())
