select * from {{ ref('regulars', v=1) }}
