---@param ik limbik
return function(ik)
  function ik.foot_placement(options)
    return (require("limbik.placement.setup").create(options))
  end

  function ik.remove_foot_sliding(source, clip, options)
    return require("limbik.placement.sliding")(source, clip, options)
  end
end
