select 1 as wind
