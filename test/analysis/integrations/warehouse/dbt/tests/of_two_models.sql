select * from {{ ref('takings') }} join {{ ref('crossings') }} using (day)
