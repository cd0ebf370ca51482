-- Those of the named teams that the caller may see.
--
-- Reads teamnames, team:T and team:T:roles.

local teams = {}
for i = 2, #ARGV do
  local team = visible_team(ARGV[1], ARGV[i])
  if team then
    table.insert(teams, describe_team(team))
  end
end
return cjson.encode(teams)
